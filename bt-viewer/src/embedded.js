// A saved page has its trace within it.

const opened = JSON.parse(byId("data").textContent);
byId("data").remove();

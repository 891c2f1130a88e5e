use pleach::xml::XmlNode;

#[derive(XmlNode)]
struct Ports {
    #[output]
    distance: f64,
    #[input]
    name: String,
    #[input(defualt = "1")]
    gear: u8,
    #[input(default = "fast")]
    speed: f32,
}

struct Motor;

#[derive(XmlNode)]
struct NoDefault {
    motor: Motor,
}

fn main() {}

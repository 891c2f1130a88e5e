"""A ROS 2 node in all but name, on Eclipse Cyclone DDS, for cyclone.rs.

Names, types and QoS are those of ROS 2's design articles, rmw's and rcl_action's default profiles,
and rmw_cyclonedds' header for services. It reads commands from standard input, and prints what it hears.
"""

import os
import select
import sys
import time

from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication, BuiltinTopicDcpsSubscription
from cyclonedds.core import Policy, Qos
from cyclonedds.domain import DomainParticipant
from cyclonedds.idl import make_idl_struct
from cyclonedds.idl.types import array, int8, int32, int64, sequence, uint8, uint32, uint64
from cyclonedds.pub import DataWriter
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic

ENDLESS, UNANSWERED, ANSWERED_LATE = 1_000_000, 7, 8
EXECUTING, SUCCEEDED, CANCELED = 2, 4, 5
CLIENT = 0x1122334455667788

participant = DomainParticipant(int(sys.argv[1]))
reliable = Policy.Reliability.Reliable(100_000_000)
DEFAULT = Qos(reliable, Policy.Durability.Volatile, Policy.History.KeepLast(10))
LATCHED = Qos(reliable, Policy.Durability.TransientLocal, Policy.History.KeepLast(1))
SENSOR = Qos(Policy.Reliability.BestEffort, Policy.Durability.Volatile, Policy.History.KeepLast(5))


def struct(name, **fields):
    package, folder, short = name.split("/")
    return make_idl_struct(short, f"{package}::{folder}::dds_::{short}_", fields, dataclassify=True)


def service(name, request, response):
    header = {"client": uint64, "number": int64}
    return struct(name + "_Request", **header, **request), struct(name + "_Response", **header, **response)


Id = array[uint8, 16]
Time = struct("builtin_interfaces/msg/Time", sec=int32, nanosec=uint32)
Clock = struct("rosgraph_msgs/msg/Clock", clock=Time)
String = struct("std_msgs/msg/String", data=str)
GoalInfo = struct("action_msgs/msg/GoalInfo", id=Id, stamp=Time)
GoalStatus = struct("action_msgs/msg/GoalStatus", info=GoalInfo, status=int8)
Statuses = struct("action_msgs/msg/GoalStatusArray", statuses=sequence[GoalStatus])
Feedback = struct("test_msgs/action/Count_FeedbackMessage", id=Id, at=int32)
SendGoal = service("test_msgs/action/Count_SendGoal", {"id": Id, "to": int32}, {"accepted": bool, "stamp": Time})
GetResult = service("test_msgs/action/Count_GetResult", {"id": Id}, {"status": int8, "total": int32})
Cancel = service("action_msgs/srv/CancelGoal", {"info": GoalInfo}, {"code": int8, "goals": sequence[GoalInfo]})
Add = service("example_interfaces/srv/AddTwoInts", {"a": int64, "b": int64}, {"sum": int64})
Empty = service("std_srvs/srv/Empty", {"spare": uint8}, {"spare": uint8})
ZERO = Time(0, 0)
readers = []


def say(*words):
    print(*words, flush=True)


def writer(name, kind, qos=DEFAULT):
    return DataWriter(participant, Topic(participant, name, kind), qos)


def listen(name, kind, hear, qos=DEFAULT):
    reader = DataReader(participant, Topic(participant, name, kind), qos)
    readers.append((reader, hear))
    return reader


def serve(name, kinds, hear):
    """`hear` gets a request, and a function that replies to it."""
    replies = writer(f"rr{name}Reply", kinds[1])
    listen(f"rq{name}Request", kinds[0], lambda it: hear(it, lambda *fields: replies.write(kinds[1](it.client, it.number, *fields))))


def client(name, kinds, hear):
    replies = listen(f"rr{name}Reply", kinds[1], lambda it: it.client == CLIENT and hear(it))
    requests = writer(f"rq{name}Request", kinds[0])

    def call(number, *fields):
        while not (requests.get_matched_subscriptions() and replies.get_matched_publications()):
            time.sleep(0.01)
        requests.write(kinds[0](CLIENT, number, *fields))

    return call


class Server:
    """The action /peer/count."""

    def __init__(self):
        self.goals, self.waiting, self.late = {}, {}, None
        self.feedback = writer("rt/peer/count/_action/feedback", Feedback)
        self.statuses = writer("rt/peer/count/_action/status", Statuses, LATCHED)
        serve("/peer/count/_action/send_goal", SendGoal, self.hear_goal)
        serve("/peer/count/_action/get_result", GetResult, self.hear_result_request)
        serve("/peer/count/_action/cancel_goal", Cancel, self.hear_cancel)

    def hear_goal(self, request, reply):
        say("goal", request.to)
        if request.to == ANSWERED_LATE:
            self.late = lambda: self.accept(request, reply)
        else:
            self.accept(request, reply)

    def accept(self, request, reply):
        self.goals[bytes(request.id)] = request.to
        if request.to != UNANSWERED:
            reply(True, ZERO)
        self.statuses.write(Statuses([GoalStatus(GoalInfo(request.id, ZERO), EXECUTING)]))

    def hear_result_request(self, request, reply):
        to = self.goals.get(bytes(request.id))
        if to is None:
            reply(0, 0)
        elif to in (ENDLESS, ANSWERED_LATE):
            self.waiting[bytes(request.id)] = reply
        else:
            reply(SUCCEEDED, to)

    def hear_cancel(self, request, reply):
        to = self.goals.pop(bytes(request.info.id), None)
        if to is None:
            say("cancel of an unknown goal")
            return reply(2, [])
        say("cancel", to)
        reply(0, [request.info])
        self.waiting.pop(bytes(request.info.id), lambda *_: None)(CANCELED, 1)


class Client:
    """Of the action /count. Goal number n has the id n, n, n.."""

    def __init__(self):
        self.fed = set()
        self.send = client("/count/_action/send_goal", SendGoal, self.hear_answer)
        self.result = client("/count/_action/get_result", GetResult, lambda it: say("result", it.number, it.status))
        self.cancel = client("/count/_action/cancel_goal", Cancel, lambda it: say("cancelling", it.code, len(it.goals)))
        listen("rt/count/_action/feedback", Feedback, self.hear_feedback)
        listen("rt/count/_action/status", Statuses, lambda it: say("statuses", *(goal.status for goal in it.statuses)), LATCHED)

    def hear_answer(self, answer):
        say("answer", answer.number, answer.accepted)
        self.result(answer.number, bytes([answer.number] * 16))

    def hear_feedback(self, feedback):
        if feedback.id[0] not in self.fed and feedback.at > 0:
            self.fed.add(feedback.id[0])
            say("feedback", feedback.id[0])


def describe(role):
    def hear(it):
        if it.participant_key != participant.guid:
            is_reliable = isinstance(it.qos[Policy.Reliability], Policy.Reliability.Reliable)
            is_latched = it.qos[Policy.Durability] == Policy.Durability.TransientLocal
            qos = "reliable" if is_reliable else "best_effort", "transient_local" if is_latched else "volatile"
            say(role, it.topic_name, it.type_name, *qos)

    return hear


server, count = Server(), Client()
readers.append((BuiltinDataReader(participant, BuiltinTopicDcpsPublication), describe("writer")))
readers.append((BuiltinDataReader(participant, BuiltinTopicDcpsSubscription), describe("reader")))
serve("/peer/add", Add, lambda it, reply: reply(it.a + it.b))
serve("/peer/reset", Empty, lambda it, reply: reply(0))
add = client("/add", Add, lambda it: say("sum", it.sum))
listen("rt/said", String, lambda it: say("heard", it.data))
latched, scan, clock = writer("rt/map", String, LATCHED), writer("rt/scan", String, SENSOR), writer("rt/clock", Clock, SENSOR)
latched.write(String("the map"))
hurried = []
commands = {
    "send": lambda number, to: count.send(number, bytes([number] * 16), to),
    "cancel": lambda number: count.cancel(0, GoalInfo(bytes([number] * 16), ZERO)),
    "add": lambda a, b: add(1, a, b),
    "answer": lambda: server.late(),
    "hurry": lambda: hurried.append(writer("rt/news", String, SENSOR)),
    "tell": lambda: hurried[0].write(String("hurried")),
}

say("ready")
while True:
    scan.write(String("a scan"))
    for goal in server.waiting:
        server.feedback.write(Feedback(goal, 1))
    clock.write(Clock(Time(1234, 5)))
    for reader, hear in readers:
        for sample in reader.take(100):
            if sample.sample_info.valid_data:
                hear(sample)
    if select.select([0], [], [], 0.02)[0]:
        lines = os.read(0, 4096).decode().splitlines()
        if not lines:
            break
        for name, *numbers in map(str.split, lines):
            commands[name](*map(int, numbers))

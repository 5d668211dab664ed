"""Plays MQTT conversations with Eclipse Paho, pika and Qpid Proton, and prints what each saw, for comparing two brokers.

usage: mqtt.py MQTT_PORT AMQP_PORT VHOST READER READER_PASSWORD

READER may publish and subscribe only under own/CLIENT_ID. Nothing is judged by silence: a later message shows that an
earlier one will not come.
"""
import concurrent.futures
import json
import queue
import socket
import sys
import time

import paho.mqtt.client as mqtt
import pika
import proton
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCodes
from paho.mqtt.subscribeoptions import SubscribeOptions
from proton.utils import BlockingConnection

MQTT_PORT, AMQP_PORT, VHOST, READER, READER_PASSWORD = int(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:]
PATIENCE = 60
V3, V4, V5 = mqtt.MQTTv31, mqtt.MQTTv311, mqtt.MQTTv5


def props(kind, **values):
    made = Properties(kind)
    for name, value in values.items():
        setattr(made, name, value)
    return made


def shown(properties):
    return sorted((name, repr(value)) for name, value in vars(properties).items() if name[0].isupper()) if properties else []


class Client(mqtt.Client):
    """Each call waits for its answer. Paho hides reason codes, so they are read from the packets that it has parsed."""

    def __init__(self, name, version=V5, clean=True, login=("guest", "guest"), will=None, acks=True, vhost=VHOST, **asked):
        super().__init__(name, None if version == V5 else clean, protocol=version, reconnect_on_failure=False)
        self.version, self.acks = version, acks
        self.events = {kind: queue.Queue() for kind in ("connack", "puback", "suback", "message", "closed")}
        self.last_words, self.arrived = None, []
        self.username_pw_set(f"{vhost}:{login[0]}", login[1])
        if will:
            self.will_set(**will)
        self.on_connect = lambda _, __, flags, code, granted=None: self.events["connack"].put(
            (getattr(code, "value", code), flags["session present"], granted))
        self.on_subscribe = lambda _, __, mid, codes, p=None: self.events["suback"].put([getattr(c, "value", c) for c in codes])
        self.on_message = lambda _, __, message: self.arrived.append(message)
        self.on_disconnect = lambda *_: self.events["closed"].put(True)
        if version == V5:
            self.connect("127.0.0.1", MQTT_PORT, clean_start=clean, properties=props(PacketTypes.CONNECT, **asked))
        else:
            self.connect("127.0.0.1", MQTT_PORT)
        self.loop_start()
        self.code, self.present, self.granted = self.next("connack")

    def _packet_handle(self):
        kind, body = self._in_packet["command"] & 0xF0, bytes(self._in_packet["packet"])
        if kind == mqtt.DISCONNECT:
            self.last_words = body[0] if body else 0
            return mqtt.MQTT_ERR_CONN_LOST
        if kind == mqtt.UNSUBACK:
            self.events["suback"].put(list(body[3:]))
            return mqtt.MQTT_ERR_SUCCESS
        if kind == mqtt.PUBACK:
            self.events["puback"].put(body[2] if len(body) > 2 else 0)
        result = super()._packet_handle()
        # Only now is its PUBACK ahead of whatever the scene sends next.
        while self.arrived:
            self.events["message"].put(self.arrived.pop())
        return result

    def _send_puback(self, mid):
        return super()._send_puback(mid) if self.acks else mqtt.MQTT_ERR_SUCCESS

    def next(self, kind):
        return self.events[kind].get(timeout=PATIENCE)

    def send(self, topic, body, qos=1, retain=False, **values):
        self.publish(topic, body, qos, retain, props(PacketTypes.PUBLISH, **values) if values else None)
        return self.next("puback") if qos else None

    def listen(self, topic, qos=1, identifier=None, **options):
        if self.version == V5:
            asked = props(PacketTypes.SUBSCRIBE, SubscriptionIdentifier=identifier) if identifier else None
            self.subscribe(topic, options=SubscribeOptions(qos, **options), properties=asked)
        else:
            self.subscribe(topic, qos)
        return self.next("suback")

    def forget(self, topic):
        self.unsubscribe(topic)
        return self.next("suback")

    def hear(self):
        m = self.next("message")
        properties = getattr(m, "properties", None)
        if hasattr(properties, "MessageExpiryInterval"):
            properties.MessageExpiryInterval = round(properties.MessageExpiryInterval, -3)
        if hasattr(properties, "SubscriptionIdentifier"):
            properties.SubscriptionIdentifier.sort()
        return [m.topic, repr(m.payload), m.qos, bool(m.retain), bool(m.dup), shown(properties)]

    def until(self, body):
        heard = [self.hear()]
        while heard[-1][1] != repr(body.encode()):
            heard.append(self.hear())
        return heard

    def settle(self):
        """Returns once the broker has read all that was sent."""
        self.forget("nothing")

    def leave(self, reason=0, **values):
        if self.version == V5:
            self.disconnect(ReasonCodes(PacketTypes.DISCONNECT, identifier=reason), props(PacketTypes.DISCONNECT, **values))
        else:
            self.disconnect()
        self.closed()

    def vanish(self):
        self.socket().shutdown(socket.SHUT_RDWR)
        self.closed()

    def closed(self):
        self.next("closed")
        return ["closed", self.last_words]


def amqp():
    return pika.BlockingConnection(pika.ConnectionParameters("127.0.0.1", AMQP_PORT, VHOST)).channel()


def await_queue(name, wanted):
    """Until the queue's count of consumers is the wanted one; None stands for no queue."""
    connection = amqp().connection
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            with connection.channel() as channel:
                found = channel.queue_declare(name, passive=True).method.consumer_count
        except pika.exceptions.ChannelClosedByBroker as refusal:
            found = None if refusal.reply_code == 404 else "locked"
        if found == wanted:
            return
        connection.sleep(0.02)
    raise TimeoutError(name)


def connacks():
    named, assigned = Client("connack", SessionExpiryInterval=0xFFFFFFFF), Client("")
    yield [each for each in shown(named.granted) if each[0] != "MaximumPacketSize"]
    yield bool(assigned.granted.AssignedClientIdentifier)
    yield Client("connack3", V3).code, Client("", V4).code
    yield Client("auth", AuthenticationMethod="SCRAM-SHA-1").code
    yield Client("will2", will=dict(topic="w", qos=2)).code


def wrong_password_5():
    yield Client("wrong5", login=("guest", "wrong")).code


def wrong_password_4():
    yield Client("wrong4", V4, login=("guest", "wrong")).code


def missing_vhost():
    yield Client("nowhere", vhost="no such host").code


def quality_of_service():
    sender = Client("qos")
    yield sender.send("qos/unheard", "x")
    for version in (V3, V4, V5):
        for granted in (0, 1, 2):
            topic = f"qos/{version}/{granted}"
            reader = Client(f"qos{version}{granted}", version)
            yield reader.listen(topic, granted)
            for qos in (0, 1):
                yield sender.send(topic, b"\x00\xff", qos), reader.hear()
    sender.publish("qos/2", "x", 2)
    yield sender.closed()


def filters():
    reader = Client("filters")
    yield [reader.listen(each) for each in ("f/+/c", "f/deep/#", "f/dotted.name", "f/end", "f/+/c")]
    for topic in ("f/b/c", "f/b/d", "f//c", "f/deep", "f/deep/1/2", "f/deep/c", "f/dotted/name", "f/a.b/c", "f.x.c", "f/€/c"):
        yield reader.send(topic, topic)
    yield reader.forget("f/+/c"), reader.forget("f/never"), reader.send("f/b/c", "late"), reader.send("f/end", "end")
    yield reader.until("end")
    # Paho's own check is passed over: a broker that converts from AMQP meets such topics anyway.
    reader._send_publish(900, b"f/deep/+/#", b"wildcards", 1, info=mqtt.MQTTMessageInfo(900))
    yield reader.next("puback"), reader.hear()


FULL = dict(
    ContentType="text/plain; ä", ResponseTopic="answers/a.b", CorrelationData=b"\x00\xff", PayloadFormatIndicator=1,
    MessageExpiryInterval=5000, UserProperty=[("z", "1"), ("a", "2"), ("z", "3"), ("n" * 300, "long name")])
PLAIN = dict(ContentType="text/plain", ResponseTopic="answers/a", CorrelationData=b"c-1", UserProperty=[("k", "v")])


def properties_between_mqtt_clients():
    new, old = Client("props5"), Client("props4", V4)
    new.listen("props/#"), old.listen("props/#")
    for values in (FULL, PLAIN, dict(UserProperty=[("x-reply-to-topic", "t"), ("x-correlation-id", "c")])):
        new.send("props/a", "body", **values)
        yield new.hear(), old.hear()
    new.send("props/aliased", "1", TopicAlias=3)
    yield new.hear()
    new.publish("props/aliased", "2", 0, properties=props(PacketTypes.PUBLISH, TopicAlias=17))
    yield new.closed()


def to_amqp():
    channel, sender = amqp(), Client("toamqp")
    name = channel.queue_declare("", exclusive=True).method.queue
    channel.queue_bind(name, "amq.topic", "toamqp.#")
    messages = channel.consume(name, auto_ack=True, inactivity_timeout=PATIENCE)
    for qos, values in ((1, FULL), (0, PLAIN), (1, {})):
        sender.send("toamqp/a/b", b"\xff", qos, retain=True, **values)
        method, properties, body = next(messages)
        headers = sorted(repr(each) for each in (properties.headers or {}).items())
        others = {key: value for key, value in vars(properties).items() if value and key not in ("headers", "timestamp")}
        yield method.exchange, method.routing_key, others, headers, repr(body)


def from_amqp():
    channel, reader = amqp(), Client("fromamqp")
    reader.listen("fromamqp/#")
    headers = {"text": "t", "n": 5, "yes": True, "none": None, "list": [1], "table": {"a": 1}, "x-reply-to-topic": "a.b"}
    for properties in (
            pika.BasicProperties(),
            pika.BasicProperties(delivery_mode=2, headers=headers, content_type="a/b", correlation_id="c", reply_to="r",
                                 expiration="600000", message_id="m", priority=1),
            pika.BasicProperties(headers={"x-correlation-id": "in a header"})):
        channel.basic_publish("amq.topic", "fromamqp.x.y", b"body", properties)
        yield reader.hear()


def amqp1():
    return BlockingConnection(f"amqp://127.0.0.1:{AMQP_PORT}", PATIENCE, virtual_host="vhost:" + VHOST, user="guest",
                              password="guest", allowed_mechs="PLAIN", allow_insecure_mechs=True)


def to_amqp1():
    channel, sender = amqp(), Client("toamqp1")
    channel.queue_declare("toamqp1", durable=True)
    channel.queue_bind("toamqp1", "amq.topic", "toamqp1.#")
    connection = amqp1()
    receiver = connection.create_receiver("/queues/toamqp1")
    with_annotation = dict(UserProperty=[("x-a", "1"), ("b", "2")], CorrelationData=b"\x00\xff", ResponseTopic="a/b c")
    for qos, values in ((1, PLAIN), (0, with_annotation), (1, {})):
        sender.send("toamqp1/a", b"\xff", qos, **values)
        m = receiver.receive()
        receiver.accept()
        yield [repr(each) for each in (m.durable, m.reply_to, m.correlation_id, m.content_type, m.properties,
                                       sorted(m.annotations.items()), bytes(m.body))]
    connection.close()


def from_amqp1():
    reader = Client("fromamqp1")
    reader.listen("fromamqp1/#")
    connection = amqp1()
    sender = connection.create_sender("/exchanges/amq.topic/fromamqp1.a")
    for fields in (
            dict(body=b"data", inferred=True),
            dict(body="a value", durable=True, reply_to="/queues/q", correlation_id="text", id=b"id"),
            dict(body=b"data", inferred=True, durable=True, reply_to="/exchanges/amq.topic/a.b%20c", content_type="a/b",
                 correlation_id=b"\x00\xff", properties={"n": 5, "text": "t"})):
        sender.send(proton.Message(**fields))
        yield reader.hear()
    connection.close()


def retained():
    sender = Client("retainer")
    for topic, body, qos in (("r/a", "old", 1), ("r/a", "new", 1), ("r/zero", "zero", 0), ("r/gone", "x", 1), ("r/gone", "", 1)):
        sender.send(topic, body, qos, retain=True)
    sender.send("r/full", "full", retain=True, **FULL)
    sender.settle()
    for version in (V4, V5):
        reader = Client(f"retained{version}", version)
        for topic, qos in (("r/a", 1), ("r/a", 0), ("r/zero", 1), ("r/gone", 1), ("r/+", 1), ("r/full", 1)):
            reader.listen(topic, qos)
        yield reader.until("full")
    reader = Client("handling")
    for handling in (2, 1, 1):
        reader.listen("r/a", retainHandling=handling) if handling == 2 else reader.listen("r/zero", retainHandling=handling)
    reader.listen("r/full")
    yield reader.until("full")


def subscription_options():
    client, other = Client("options"), Client("options2")
    client.listen("o/local", noLocal=True)
    client.listen("o/kept", retainAsPublished=True, identifier=7)
    client.listen("o/kept/#", identifier=300)
    client.listen("o/plain")
    yield client.send("o/local", "own"), other.send("o/local", "other's")
    other.send("o/kept", "kept", retain=True), other.send("o/plain", "plain", retain=True)
    yield client.until("plain")


def lasting_sessions():
    sender = Client("lasting")
    for version, asked in ((V4, {}), (V5, dict(SessionExpiryInterval=600))):
        name = f"lasting{version}"
        away = Client(name, version, False, acks=False, **asked)
        yield away.present, away.listen(name + "/#")
        sender.send(name + "/1", "unacknowledged")
        yield away.hear()
        away.leave()
        await_queue(f"mqtt-subscription-{name}qos1", 0)
        sender.send(name + "/2", "transient", 0), sender.send(name + "/3", "waited")
        back = Client(name, version, False, **asked)
        yield back.present, back.until("waited")
        back.leave()
        yield Client(name, version, True).present, sender.send(name + "/4", "nobody")


def session_ended_by_its_goodbye():
    client = Client("ended", clean=False, SessionExpiryInterval=600)
    client.listen("ended")
    client.leave(SessionExpiryInterval=0)
    await_queue("mqtt-subscription-endedqos1", None)
    yield Client("ended", clean=False).present


def receive_maximum():
    reader, sender = Client("window", acks=False, SessionExpiryInterval=600, ReceiveMaximum=2), Client("window2")
    reader.listen("window")
    for number in range(5):
        sender.send("window", str(number))
    yield reader.hear(), reader.hear(), amqp().queue_declare("mqtt-subscription-windowqos1", passive=True).method.message_count


def maximum_packet_size():
    reader = Client("small", MaximumPacketSize=200)
    reader.listen("small")
    reader.send("small", "x" * 200), reader.send("small", "fits")
    yield reader.hear()


def wills():
    watcher = Client("watcher")
    watcher.listen("wills/#")

    def testator(name, version=V5, retain=False, lasts=0, **values):
        will = dict(topic="wills/" + name, payload=name, qos=1, retain=retain)
        if values:
            will["properties"] = props(PacketTypes.WILLMESSAGE, **values)
        return Client(name, version, not lasts, will=will, **(dict(SessionExpiryInterval=lasts) if lasts else {}))

    testator("polite").leave(), testator("polite4", V4).leave()
    testator("gone4", V4).vanish()
    yield watcher.hear()
    testator("gone", **PLAIN).vanish()
    yield watcher.hear()
    testator("wanted").leave(4)
    yield watcher.hear()
    first = testator("replaced")
    Client("replaced")
    yield first.closed(), watcher.hear()
    testator("unlasting", WillDelayInterval=600).vanish()
    yield watcher.hear()
    testator("returning", lasts=600, WillDelayInterval=600).vanish()
    await_queue("mqtt-will-returning", 0)
    Client("returning", clean=False)
    await_queue("mqtt-will-returning", None)
    testator("delayed", lasts=600, WillDelayInterval=1, **PLAIN).vanish()
    yield watcher.hear()


def full_queue():
    channel, sender = amqp(), Client("full")
    channel.queue_declare("full", durable=True, arguments={"x-max-length": 1, "x-overflow": "reject-publish"})
    channel.queue_bind("full", "amq.topic", "full")
    yield sender.send("full", "1"), sender.send("full", "2")


def deleted_queue():
    reader = Client("deleted", SessionExpiryInterval=600)
    reader.listen("deleted")
    amqp().queue_delete("mqtt-subscription-deletedqos1")
    yield reader.closed()


def permissions():
    for version in (V4, V5):
        name = f"limited{version}"
        client = Client(name, version, login=(READER, READER_PASSWORD))
        yield client.listen("own/" + name), client.send("own/" + name, "x"), client.hear()
        client.publish("own/other", "x", 1)
        yield client.closed()
        client = Client(name + "b", version, login=(READER, READER_PASSWORD))
        yield client.listen("own/other"), client.closed()


SCENES = [
    wrong_password_5, wrong_password_4, missing_vhost, connacks, quality_of_service, filters,
    properties_between_mqtt_clients, to_amqp, from_amqp, to_amqp1, from_amqp1,
    retained, subscription_options, lasting_sessions, session_ended_by_its_goodbye, receive_maximum,
    maximum_packet_size, wills, full_queue, deleted_queue, permissions]

with concurrent.futures.ThreadPoolExecutor(len(SCENES)) as threads:
    for scene, seen in zip(SCENES, threads.map(lambda each: list(each()), SCENES)):
        for step in seen:
            print(scene.__name__, json.dumps(step, sort_keys=True), flush=True)

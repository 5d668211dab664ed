package mqsh.cli;

import mqsh.cli.driver.Driver;
import mqsh.cli.driver.ajax.AjaxDriver;
import mqsh.cli.driver.amqp.AmqpDriver;
import mqsh.cli.driver.amqp1.Amqp1Driver;
import mqsh.cli.driver.ignite.IgniteDriver;
import mqsh.cli.driver.jms.activemq.ActiveMqDriver;
import mqsh.cli.driver.jms.artemis.ArtemisDriver;
import mqsh.cli.driver.jms.ibm.IbmMqDriver;
import mqsh.cli.driver.jms.jndi.JndiDriver;
import mqsh.cli.driver.mqtt.MqttDriver;
import mqsh.cli.driver.stomp.StompDriver;
import mqsh.cli.error.UsageException;
import mqsh.cli.local.LocalDriver;
import mqsh.cli.local.MemoryDriver;

/** The driver of each URL scheme. A driver's libraries load only when its case is taken. */
final class Drivers {
    private Drivers() {}

    static Driver forScheme(String scheme) {
        return switch (scheme) {
            case "amqp", "amqps" -> new AmqpDriver();
            case "amqp1", "amqp1s" -> new Amqp1Driver();
            case "activemq", "activemq+ssl", "tcp", "ssl", "failover" -> new ActiveMqDriver();
            case "artemis", "artemis+ssl" -> new ArtemisDriver();
            case "ibmmq" -> new IbmMqDriver();
            case "jms" -> new JndiDriver();
            case "mqtt", "mqtts" -> new MqttDriver();
            case "ignite" -> new IgniteDriver();
            case "stomp", "stomp+ssl", "ws", "wss" -> new StompDriver();
            case "ajax+http", "ajax+https", "rest+http", "rest+https" -> new AjaxDriver();
            case "local" -> new LocalDriver();
            case "mem" -> new MemoryDriver();
            case "http", "https" ->
                throw new UsageException(
                        "an " + scheme + ":// URL names no broker. For a SockJS or WebSocket endpoint write "
                                + scheme.replace("http", "ws")
                                + ":// in its place, and for ActiveMQ's Ajax servlet ajax+" + scheme
                                + "://. A management API goes after --api, beside a URL such as amqp://HOST");
            case "jdbc" ->
                throw new UsageException(
                        "a jdbc: URL names a database. For Ignite's messaging write ignite://HOST:47500, with the discovery port");
            case "vm", "memory" ->
                throw new UsageException(
                        scheme
                                + ":// is a broker inside an application, which no other process can reach. For one inside mqsh write mem:");
            case "discovery", "udp", "jgroups", "static", "masterslave" ->
                throw new UsageException(
                        "mqsh does not discover brokers. List them: failover:(tcp://A:61616,tcp://B:61616) for ActiveMQ Classic, and the same without 'failover:' for Artemis");
            default ->
                throw new UsageException(
                        "unknown URL scheme '" + scheme
                                + "'. A broker's URL looks like amqp://USER:PASSWORD@HOST:5672/VHOST, or is local. If that is a host, put amqp://, activemq://, artemis:// or stomp:// before it");
        };
    }
}

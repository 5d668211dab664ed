package mqsh.cli.fault;

import mqsh.cli.mqtt.MqttServer;

/** Only scripts/test-faults runs it. */
class MqttFaultsOnRabbitMqDrill extends MqttFaults {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.rabbitMq();
    }
}

package mqsh.cli.mqtt;

class MqttOnRabbitMqIT extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.rabbitMq();
    }
}

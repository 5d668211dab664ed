package mqsh.cli.mqtt;

class MqttOnArtemisTest extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.artemis();
    }
}

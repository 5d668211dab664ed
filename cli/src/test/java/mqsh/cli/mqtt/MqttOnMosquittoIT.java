package mqsh.cli.mqtt;

class MqttOnMosquittoIT extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.mosquitto();
    }
}

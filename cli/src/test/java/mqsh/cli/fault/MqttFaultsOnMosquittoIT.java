package mqsh.cli.fault;

import mqsh.cli.mqtt.MqttServer;

class MqttFaultsOnMosquittoIT extends MqttFaults {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.mosquitto();
    }
}

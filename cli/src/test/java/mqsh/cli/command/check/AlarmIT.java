package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These raise alarms on the whole node. */
class AlarmIT extends OnRabbitMq {
    @ParameterizedTest
    @CsvSource({"memory, set_vm_memory_high_watermark, 0, 0.4", "disk space, set_disk_free_limit, 100000GB, 50MB"})
    void doctorFailsAndNamesTheAlarmToAnyUser(String resource, String setting, String tight, String usual)
            throws Exception {
        String user = "user-" + vhost;
        api.call("PUT", "users/" + user, "{\"password\":\"p\",\"tags\":\"management\"}");
        api.call("PUT", "permissions/" + vhost + "/" + user, "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
        Cli ordinary = mqsh().on(
                        rabbit.amqpUrl(vhost).replace("guest:guest", user + ":p"),
                        "http://127.0.0.1:" + rabbit.httpPort());
        try {
            rabbit.ctl(setting, tight);

            await().atMost(Cli.PATIENCE)
                    .untilAsserted(() -> mqsh().run("doctor").assertFailed(1, resource + " alarm on mqsh"));
            ordinary.run("doctor").assertFailed(1, "the alarms check", resource + " alarm");
            ordinary.run("check").assertFailed(1, "the alarms check", resource + " alarm");
            assertThat(ordinary.ok("status").out()).contains(resource + " alarm");
        } finally {
            rabbit.ctl(setting, usual);
            api.call("DELETE", "users/" + user, "");
        }
        await().atMost(Cli.PATIENCE).untilAsserted(() -> mqsh().ok("doctor"));
    }
}

package mqsh.cli.driver.jms.ibm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.ibm.mq.constants.MQConstants;
import com.ibm.mq.headers.pcf.PCFMessage;
import com.ibm.mq.jakarta.jms.MQQueue;
import jakarta.jms.JMSException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.support.Cancellation;
import org.apache.activemq.command.ActiveMQTextMessage;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What mqsh knows of IBM's formats and numbers, held against IBM's own classes. */
class IbmFormatsTest {
    @BeforeAll
    static void keepIbmFromLogging() {
        System.setProperty("com.ibm.msg.client.commonservices.log.status", "OFF");
    }

    @Test
    void everyNumberIsIbms() throws ReflectiveOperationException {
        assertThat(IbmReasonCodes.KNOWN)
                .allSatisfy(reason -> assertThat(MQConstants.getIntValue("MQRC_" + reason.name()))
                        .isEqualTo(reason.code()));
        for (Field constant : Pcf.class.getDeclaredFields()) {
            if (Modifier.isStatic(constant.getModifiers())
                    && !constant.getName().endsWith("_BYTES")) {
                constant.setAccessible(true);
                assertThat(constant.getInt(null))
                        .as(constant.getName())
                        .isEqualTo(MQConstants.getIntValue("MQ" + constant.getName()));
            }
        }
    }

    @Test
    void ibmReadsOurCommand() throws Exception {
        PCFMessage read = new PCFMessage(new DataInputStream(
                new ByteArrayInputStream(Pcf.command(Pcf.CMD_INQUIRE_Q, "ORDER", Pcf.IA_Q_TYPE, Pcf.QT_LOCAL))));
        assertThat(List.of(
                        read.getType(),
                        read.getCommand(),
                        read.getStringParameterValue(MQConstants.MQCA_Q_NAME),
                        read.getIntParameterValue(MQConstants.MQIA_Q_TYPE)))
                .isEqualTo(List.of(
                        MQConstants.MQCFT_COMMAND, MQConstants.MQCMD_INQUIRE_Q, "ORDER", MQConstants.MQQT_LOCAL));
    }

    @ParameterizedTest
    @CsvSource({"1, 819", "2, 819", "2, 1208", "1, 37", "1, 500", "1, 1047", "2, 437"})
    void weReadIbmsResponseInAnyByteOrderAndCharacterSet(int encoding, int characterSet) throws Exception {
        PCFMessage response = new PCFMessage(MQConstants.MQCFT_RESPONSE, MQConstants.MQCMD_INQUIRE_Q, 1, true);
        response.addParameter(MQConstants.MQCA_Q_NAME, String.format("%-48s", "SHOP.ORDERS"));
        response.addParameter(MQConstants.MQIACF_Q_ATTRS, new int[] {1, 2, 3});
        response.addParameter(MQConstants.MQIA_CURRENT_Q_DEPTH, 42);
        response.addParameter(MQConstants.MQIA_OPEN_INPUT_COUNT, 2);
        response.addParameter(MQConstants.MQIA_BACKOUT_THRESHOLD, 3);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        response.write(new DataOutputStream(bytes), encoding, characterSet);
        Pcf read = Pcf.response(bytes.toByteArray(), String.valueOf(characterSet));
        assertThat(IbmQueueTarget.attempts(read)).isEqualTo(new AllowedAttempts(2, false, false));
        JsonNode row = IbmQueues.row(read);
        assertThat(List.of(
                        read.last(),
                        row.path("name").asText(),
                        row.path("messages").asInt(),
                        row.path("consumers").asInt()))
                .isEqualTo(List.of(true, "SHOP.ORDERS", 42, 2));
    }

    @Test
    void aQueueWithoutABackOutThresholdHasNoLimit() {
        assertThat(IbmQueueTarget.attempts(new Pcf(0, true, 0, Map.of(Pcf.IA_BACKOUT_THRESHOLD, 0))))
                .isEqualTo(AllowedAttempts.UNLIMITED);
        assertThat(Stream.of("ORDERS", "/ORDERS?targetClient=1", "QM2/ORDERS"))
                .map(IbmDestinations::localName)
                .containsOnly("ORDERS");
    }

    @Test
    void ibmUnderstandsOurQueueUris() throws JMSException {
        assertThat(new MQQueue(IbmDestinations.uri("ORDERS")).getBaseQueueName())
                .isEqualTo("ORDERS");
        MQQueue full = new MQQueue(IbmDestinations.uri(
                Destination.parse("queue://QM2/ORDERS?targetClient=1").name()));
        assertThat(List.of(full.getBaseQueueManagerName(), full.getBaseQueueName(), full.getTargetClient()))
                .isEqualTo(List.of("QM2", "ORDERS", 1));
    }

    @Test
    void withoutRfh2AResentMessageLosesNoHeaderInSilence() throws JMSException {
        PublishRequest resending = new PublishRequest(
                Duration.ZERO,
                false,
                PublishRequest.Purpose.RESEND,
                false,
                DriverOptions.NONE,
                new Cancellation(),
                notice -> {});
        WithoutRfh2 check = new WithoutRfh2(new LossGuard("QM1", resending));
        ActiveMQTextMessage message = new ActiveMQTextMessage();
        message.setStringProperty("JMS_IBM_Format", "MQSTR");
        check.accept(message);
        message.setStringProperty("tenant", "acme");

        assertThatThrownBy(() -> check.accept(message)).hasMessageContainingAll("'tenant'", "--force");
        assertThat(Stream.of("/Q?targetClient=1", "/Q?priority=1&targetClient=1", "/Q?targetClient=0", "Q"))
                .map(WithoutRfh2::isAskedBy)
                .containsExactly(true, true, false, false);
    }
}

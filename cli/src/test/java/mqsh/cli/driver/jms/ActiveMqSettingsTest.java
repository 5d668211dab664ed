package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.TextMessage;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.apache.activemq.broker.Broker;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ProducerBrokerExchange;
import org.apache.activemq.broker.region.DestinationInterceptor;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.virtual.CompositeQueue;
import org.apache.activemq.broker.region.virtual.VirtualDestination;
import org.apache.activemq.broker.region.virtual.VirtualDestinationInterceptor;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.command.MessageDispatch;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that is set up as many are in production: no advisories, destination policies, and rights. */
class ActiveMqSettingsTest {
    private static final String SLOW_CLOCK = "slow-clock";

    private static EmbeddedActiveMq broker;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        broker = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) {
                service.setAdvisorySupport(false);
                PolicyEntry small = new PolicyEntry();
                small.setMemoryLimit(10_000);
                PolicyMap policies = new PolicyMap();
                policies.setDefaultEntry(new PolicyEntry());
                policies.put(new ActiveMQQueue("small"), small);
                service.setDestinationPolicy(policies);
                CompositeQueue forwarding = new CompositeQueue();
                forwarding.setName("forwarding");
                forwarding.setForwardTo(List.of(new ActiveMQTopic("unheard")));
                VirtualDestinationInterceptor virtual = new VirtualDestinationInterceptor();
                virtual.setVirtualDestinations(new VirtualDestination[] {forwarding});
                service.setDestinationInterceptors(new DestinationInterceptor[] {virtual});
                service.setPlugins(new BrokerPlugin[] {NoBadBodies::new, AnHourBehind::new});
            }

            @Override
            public void servlets(ServletContextHandler context, String brokerUrl) {
                context.setInitParameter("policyLocation", "classpath:/no-purging.xml");
            }
        });
    }

    private static final class NoBadBodies extends BrokerFilter {
        NoBadBodies(Broker next) {
            super(next);
        }

        @Override
        public void send(ProducerBrokerExchange exchange, org.apache.activemq.command.Message message)
                throws Exception {
            if (message instanceof TextMessage text && text.getText().equals("bad")) {
                throw new SecurityException("not authorized to write that");
            }
            super.send(exchange, message);
        }
    }

    /** Sends out of one queue what a broker would whose clock is an hour behind this machine's. */
    private static final class AnHourBehind extends BrokerFilter {
        AnHourBehind(Broker next) {
            super(next);
        }

        @Override
        public void preProcessDispatch(MessageDispatch dispatch) {
            super.preProcessDispatch(dispatch);
            if (dispatch.getMessage() != null
                    && dispatch.getDestination().getPhysicalName().equals(SLOW_CLOCK)) {
                org.apache.activemq.command.Message message =
                        dispatch.getMessage().copy();
                message.setExpiration(message.getExpiration() - 3_600_000);
                message.setBrokerOutTime(message.getBrokerOutTime() - 3_600_000);
                dispatch.setMessage(message);
            }
        }
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    private Cli mqsh() {
        return Cli.in(home).on(broker.url(), broker.api());
    }

    @Test
    void aBrowserThatStopsAt400IsAPartialResult() {
        mqsh().ok("send", "deep", "x", "-n", "500", "--create");
        assertThat(mqsh().run("peek", "deep", "-n", "450", "--create")
                        .assertFailed(6, "is partial", "400 of the 500")
                        .lines())
                .hasSize(400);
        assertThat(mqsh().ok("dump", "deep", "--take", "--create").lines()).hasSize(500);
    }

    @Test
    void withoutAdvisoriesJolokiaTellsWhatExists() {
        mqsh().run("send", "absent", "x").assertFailed(4, "no queue 'absent'");
    }

    @Test
    void withNeitherMqshRefusesToGuess() {
        mqsh().on(broker.url(), broker.api() + "-absent")
                .run("send", "absent", "x")
                .assertFailed(6, "cannot tell whether", "--create");
    }

    @Test
    void aRefusedMessageFailsItsWholeBatch() {
        mqsh().withInput("good\nbad\n")
                .run("send", "guarded", "--lines", "--create")
                .assertFailed(6, "not authorized");
        mqsh().withInput("bad\n").run("send", "guarded", "--lines", "--create").assertFailed(6, "not authorized");
        assertThat(mqsh().ok("receive", "guarded", "--all", "--create").lines()).doesNotContain("bad");
    }

    @Test
    void aFullQueueIsADeadlineAndNoHang() {
        mqsh().run("send", "small", "x".repeat(5000), "-n", "10", "--transient", "--create", "--timeout", "500ms")
                .assertFailed(8, "did not confirm", "may be full");
    }

    @Test
    void aClockThatIsAheadOfTheBrokersExpiresNothing() {
        mqsh().ok("send", SLOW_CLOCK, "alive", "--ttl", "10m", "--create");

        assertThat(mqsh().ok("peek", SLOW_CLOCK, "-o", "json")
                        .json()
                        .at("/properties/expiration")
                        .asLong())
                .isBetween(300_000L, 600_000L);
        assertThat(mqsh().ok("receive", SLOW_CLOCK).lines()).containsExactly("alive");
    }

    @Test
    void jolokiasBanOnPurgingHolds() {
        mqsh().ok("send", "kept", "x", "--create");

        mqsh().run("queue", "purge", "kept", "--force").assertFailed(6, "forbids purging", "receive --all");
        assertThat(mqsh().ok("receive", "kept", "--all").lines()).containsExactly("x");
    }

    @Test
    void withoutStatisticsAFullQueueIsNotTakenForEmpty() {
        try (EmbeddedActiveMq uncounted = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) {
                service.setEnableStatistics(false);
            }
        })) {
            Cli mqsh = Cli.in(home).on(uncounted.url(), uncounted.api());
            mqsh.ok("send", "full", "x", "--create");

            mqsh.run("queue", "delete", "full").assertFailed(6, "enableStatistics");
            assertThat(mqsh.ok("receive", "full", "--all").lines()).containsExactly("x");
        }
    }

    @Test
    void aSelectorSeesPastTheBrowseLimit() {
        mqsh().ok("send", "haystack", "x", "-n", "900", "--create");
        mqsh().ok("expect", "haystack", "--none", "--selector", "wanted", "-t", "1ms");
        mqsh().ok("send", "haystack", "x", "-n", "900");
        mqsh().ok("send", "haystack", "needle", "-H", "wanted:bool=true");
        assertThat(mqsh().ok("peek", "haystack", "--selector", "wanted").lines())
                .containsExactly("needle");
        assertThat(mqsh().ok("receive", "haystack", "--all", "--selector", "wanted")
                        .lines())
                .containsExactly("needle");
    }

    @Test
    void aMoveIntoAQueueThatOnlyForwardsKeepsItsMessages() {
        mqsh().ok("send", "precious", "x", "-n", "5", "--create");
        mqsh().run("move", "precious", "forwarding", "--create").assertFailed(6, "did not get", "Moved 0");
        assertThat(mqsh().ok("peek", "precious").lines()).hasSize(5);
    }
}

package mqsh.cli.driver.url;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import mqsh.cli.error.UsageException;

/** Artemis and ActiveMQ Classic both write {@code tcp://}. Artemis's parameters tell its URLs from the other's. */
final class ArtemisParameters {
    /**
     * Parameters that tune an application's client or the broker's acceptor, and that mqsh ignores. Ignoring the class
     * allow and deny lists is safe, since mqsh deserialises nothing.
     */
    private static final Set<String> TUNING = Set.of("""
            ackBatchSize amqpCredits amqpDuplicateDetection amqpLowCredits amqpMinLargeMessageSize batchDelay
            blockOnAcknowledge blockOnDurableSend blockOnNonDurableSend cacheDestinations cacheLargeMessagesClient
            callFailoverTimeout callTimeout clientFailureCheckPeriod clientID compressLargeMessage compressLargeMessages
            confirmationWindowSize connect-timeout-millis connectionLoadBalancingPolicyClassName connectionTTL
            consumerMaxRate consumerWindowSize deserializationAllowList deserializationBlackList deserializationDenyList
            deserializationWhiteList directDeliver dupsOKBatchSize enableSharedClientID failoverAttempts
            failoverOnInitialConnection failoverOnServerShutdown forceSSLParameters ignoreJTA initialConnectAttempts
            initialMessagePacketSize maxRetryInterval minLargeMessageSize name nioRemotingThreads preAcknowledge
            producerMaxRate producerWindowSize protocols reconnectAttempts remotingThreads retryInterval
            retryIntervalMultiplier scheduledThreadPoolMaxSize sslProvider supportAdvisory
            suppressInternalManagementObjects tcpReceiveBufferSize tcpSendBufferSize threadPoolMaxSize
            transactionBatchSize type useEpoll useGlobalPools useKQueue useNio useTopologyForLoadBalancing
            """.split("\\s+"));

    private static final Pattern NAME = Pattern.compile("[?&;]([\\w-]++)=");
    private static final Pattern OTHERS = Pattern.compile(
            "ha|user|password|sslEnabled|verifyHost|trustAll|sniHost|enabled(Protocols|CipherSuites)|(key|trust)Store\\w+");

    private ArtemisParameters() {}

    static boolean occurIn(String url) {
        return NAME.matcher(url)
                .results()
                .map(name -> name.group(1))
                .anyMatch(name -> TUNING.contains(name) || OTHERS.matcher(name).matches());
    }

    /** Rewrites the URL with TLS in its scheme and the login before the host. */
    static BrokerUrl apply(BrokerUrl url) {
        if (!url.scheme().equals("tcp") && !url.scheme().startsWith("artemis")) {
            throw new UsageException(
                    "URLs in brackets are Artemis's, and begin with tcp://. For ActiveMQ Classic write failover:(...); for others leave the brackets out");
        }
        Map<String, String> query = new LinkedHashMap<>(url.query());
        query.keySet().removeAll(TUNING);
        // ActiveMQ Classic has this one too.
        query.remove("tcpNoDelay");
        boolean secure = BooleanParameters.isOn("sslEnabled", requireNonNullElse(query.remove("sslEnabled"), "false"));
        String user = query.remove("user");
        String password = query.remove("password");
        if (url.user() != null && (user != null || password != null)) {
            throw new UsageException("the URL has a login before the host and another in its parameters. Keep one");
        }
        return (url.user() == null ? url.withLogin(user, password) : url)
                .withScheme(secure || url.scheme().endsWith("ssl") ? "artemis+ssl" : "artemis")
                .withQuery(query);
    }

    /** An application with several URLs uses the first node that answers, as with a primary and its backup. */
    static BrokerUrl asPair(BrokerUrl url) {
        Map<String, String> query = new LinkedHashMap<>(url.query());
        query.put("ha", "true");
        return url.withQuery(query);
    }
}

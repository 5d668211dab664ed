package mqsh.cli.driver.net;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.UnreachableException;

/**
 * Tries a broker's hosts in the order given, except that hosts which have failed are tried last, so a dead host costs
 * only one time-out. A broker and its management API share one instance, so a machine that failed on one port is also
 * tried last on the other.
 */
public final class HostOrder {
    private final Set<String> failed = ConcurrentHashMap.newKeySet();

    /** Returns the result from the first host that is reachable. If none is, the failure names each reason. */
    public <T> T first(List<BrokerUrl.Host> hosts, Function<BrokerUrl.Host, T> attempt) {
        if (hosts.size() == 1) {
            return attempt.apply(hosts.get(0));
        }
        Map<String, Failure> byReason = new LinkedHashMap<>();
        for (BrokerUrl.Host host : ordered(hosts)) {
            try {
                T result = attempt.apply(host);
                failed.removeAll(List.of(host.name() + ":" + host.port(), host.name()));
                return result;
            } catch (Failure failure) {
                if (failure instanceof UnreachableException || failure instanceof InDoubtException) {
                    failed.addAll(List.of(host.name() + ":" + host.port(), host.name()));
                }
                if (!(failure instanceof UnreachableException)) {
                    throw failure;
                }
                byReason.putIfAbsent(failure.getMessage(), byReason.isEmpty() ? failure : failure.at("At " + host));
            }
        }
        throw byReason.values().stream()
                .reduce((all, next) -> all.and(next.getMessage()))
                .orElseThrow();
    }

    private List<BrokerUrl.Host> ordered(List<BrokerUrl.Host> hosts) {
        List<List<BrokerUrl.Host>> ranks = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (BrokerUrl.Host host : hosts) {
            int suspect = failed.contains(host.name()) ? 1 : 0;
            ranks.get(failed.contains(host.name() + ":" + host.port()) ? 2 : suspect)
                    .add(host);
        }
        return ranks.stream().flatMap(List::stream).toList();
    }
}

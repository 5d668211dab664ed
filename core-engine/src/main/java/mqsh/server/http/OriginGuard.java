package mqsh.server.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps foreign web pages out. A page can reach a port in two ways: from its own origin, which the browser then names,
 * or by pointing its own host name at this address, which shows in the {@code Host} header.
 */
record OriginGuard(HttpSettings settings) {
    /** Nobody can register these publicly, so a foreign page cannot have come from one. */
    private static final List<String> PRIVATE_SUFFIXES = List.of(".local", ".internal", ".home.arpa");

    /** Why the request is refused, or null. {@code local} is the address that it arrived at. */
    @Nullable
    String refusal(HttpHeaders headers, boolean secure, InetAddress local) {
        String host = headers.get(HttpHeaderNames.HOST);
        Origin own = host == null ? null : Origin.parseOrNull((secure ? "https://" : "http://") + host);
        if (host != null && (own == null || !isOwnName(own.host(), local))) {
            return "this broker does not answer to that host name; allow it with --allow-origin";
        }
        String named = headers.get(HttpHeaderNames.ORIGIN);
        Origin origin = named == null ? null : Origin.parseOrNull(named);
        boolean foreign = named == null
                ? isEmbeddedElsewhere(headers)
                : origin == null
                        || !(origin.equals(own) || settings.allowedOrigins().contains(origin));
        return foreign ? "pages from another origin are refused; allow one with --allow-origin" : null;
    }

    private boolean isOwnName(String name, InetAddress local) {
        // Containers and neighbours use a service's or a machine's name, which the broker cannot know.
        boolean localNetworkName = !local.isLoopbackAddress()
                && (!name.contains(".") || PRIVATE_SUFFIXES.stream().anyMatch(name::endsWith));
        return localNetworkName
                || name.equals("localhost")
                || name.endsWith(".localhost")
                || NetUtil.isValidIpV4Address(name)
                || NetUtil.isValidIpV6Address(name)
                || name.equalsIgnoreCase(settings.host())
                || settings.allowedOrigins().stream()
                        .anyMatch(allowed -> allowed.host().equals(name));
    }

    /**
     * Browsers send no {@code Origin} for an image, a script or a frame, so this reads {@code Sec-Fetch-Site}. A link
     * from another site is allowed.
     */
    private static boolean isEmbeddedElsewhere(HttpHeaders headers) {
        return headers.get("sec-fetch-site", "").endsWith("-site") && !"document".equals(headers.get("sec-fetch-dest"));
    }
}

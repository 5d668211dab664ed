package mqsh.cli.command.admin;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UsageException;

/**
 * A path under {@code /api/} as a user types it. Existing percent-escapes are kept, and other characters are escaped as
 * needed.
 */
final class ApiPath {
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%/?&=.~!$'()*+,;:@-]");
    private static final Set<String> WITH_SECRETS = Set.of(
            "users",
            "parameters",
            "global-parameters",
            "definitions",
            "all-configuration",
            "shovels",
            "federation-links");

    private final String encoded;

    ApiPath(String typed, String vhost) {
        if (typed.matches("(?is)[a-z]+://.*")) {
            throw new UsageException("give a path under /api/, such as overview. The API's address goes after --api");
        }
        encoded = NEEDS_ESCAPE
                .matcher(typed.replaceFirst("^/*(api(/+|$))?", "").replace("{vhost}", BrokerUrl.encode(vhost)))
                .replaceAll(found -> BrokerUrl.encode(found.group()));
        if (segments().contains("..") || segments().contains(".")) {
            throw new UsageException("the path must stay under /api/, so it cannot have . or .. in it");
        }
        if (segments().contains("")) {
            throw new UsageException(
                    segments().size() == 1
                            ? "the path is empty. Try: mqsh api overview"
                            : "the path has an empty part. The virtual host / is written %2F, or {vhost}");
        }
    }

    String encoded() {
        return encoded;
    }

    /** Decoded, and without the query. */
    List<String> segments() {
        return Stream.of(encoded.split("\\?", 2)[0].replaceFirst("/$", "").split("/", -1))
                .map(BrokerUrl::decode)
                .toList();
    }

    boolean mayHoldSecrets() {
        return WITH_SECRETS.contains(segments().get(0));
    }
}

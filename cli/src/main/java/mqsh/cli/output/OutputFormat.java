package mqsh.cli.output;

import mqsh.cli.error.UsageException;

/** What {@code -o} chooses. */
public enum OutputFormat {
    /** Readable on a terminal; in a pipe, each body and a newline. */
    AUTO,
    /** The terminal's form, wherever the output goes. */
    TEXT,
    JSON,
    /** A body's bytes alone; of a listing, the first column. */
    RAW,
    /** One line, and the exit status, of a Nagios plugin. */
    NAGIOS,
    /** Prometheus's text format. */
    PROMETHEUS;

    /** Whether only the {@code check} command supports this format. */
    public boolean isForMonitoring() {
        return this == NAGIOS || this == PROMETHEUS;
    }

    public static OutputFormat parse(String text) {
        for (OutputFormat format : values()) {
            if (format.name().equalsIgnoreCase(text)) {
                return format;
            }
        }
        throw new UsageException("'" + text
                + "' is not an output format. Choose json, raw or text; check also has nagios and prometheus");
    }
}

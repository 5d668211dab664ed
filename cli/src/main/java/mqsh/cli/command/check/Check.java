package mqsh.cli.command.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** What {@code doctor} found at one step. */
record Check(Step step, Verdict verdict, String detail) {
    /** In the order in which a connection meets them. */
    enum Step {
        NAME("name"),
        PORT("port"),
        TLS("TLS"),
        PROTOCOL("protocol"),
        LOGIN("login"),
        VHOST("virtual host"),
        PERMISSIONS("permissions"),
        API("management API"),
        ALARMS("alarms");

        private final String label;

        Step(String label) {
            this.label = label;
        }

        Check is(Verdict verdict, String detail) {
            return new Check(this, verdict, Words.withoutPasswords(detail));
        }

        @Override
        public String toString() {
            return label;
        }
    }

    enum Verdict {
        OK(Style.GREEN),
        WARNING(Style.YELLOW),
        FAILED(Style.RED),
        SKIPPED(Style.DIM);

        final Style style;

        Verdict(Style style) {
            this.style = style;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    JsonNode toJson() {
        return Json.object()
                .put("check", step.toString())
                .put("status", verdict.toString())
                .put("detail", detail);
    }
}

package mqsh.cli.command.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * What {@code doctor} or {@code check} found at one step.
 *
 * @param obstacle what kept it from being made, if its verdict is unknown
 */
record Check(
        Step step, Verdict verdict, String detail, @Nullable Failure obstacle) {
    /** First the steps of a connection, in their order, and then the checks of the broker's health. */
    enum Step {
        NAME("name"),
        PORT("port"),
        TLS("TLS"),
        PROTOCOL("protocol"),
        LOGIN("login"),
        VHOST("virtual host"),
        PERMISSIONS("permissions"),
        API("management API"),
        ALARMS("alarms"),
        SERVICE("service"),
        NODES("nodes"),
        PARTITIONS("partitions"),
        VHOSTS("vhosts"),
        FEATURE_FLAGS("feature-flags"),
        SHOVELS("shovels"),
        FEDERATION("federation"),
        QUORUM_CRITICAL("quorum-critical"),
        VERSION("version"),
        LISTENERS("listeners"),
        CERTIFICATES("certificates"),
        TOTALS("totals"),
        QUEUES("queues"),
        MESSAGES("messages"),
        UNACKED("unacked"),
        CONSUMERS("consumers");

        private final String label;

        Step(String label) {
            this.label = label;
        }

        Check is(Verdict verdict, String detail) {
            return new Check(this, verdict, Words.withoutPasswords(detail), null);
        }

        /** Failed if there are breaches. */
        Check judge(List<String> breaches, String otherwise) {
            return breaches.isEmpty()
                    ? is(Verdict.OK, otherwise)
                    : is(Verdict.FAILED, TopologyPhrases.some(breaches, 10));
        }

        Check notReported() {
            Failure why = new UnsupportedException("this kind of broker does not tell");
            return new Check(this, Verdict.SKIPPED, why.getMessage(), why);
        }

        Check hiddenBy(Failure obstacle) {
            return new Check(this, Verdict.UNKNOWN, Words.withoutPasswords(obstacle.getMessage()), obstacle);
        }

        /** Runs a check. If the broker does not answer or refuses, the verdict is unknown, and never OK. */
        Check attempt(Supplier<Check> check) {
            try {
                return check.get();
            } catch (CancelledException | UsageException failure) {
                throw failure;
            } catch (Failure failure) {
                return hiddenBy(failure);
            }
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
        /** The check applies, but the broker or the login's permissions prevented it. */
        UNKNOWN(Style.YELLOW),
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

    void print(Output out) {
        out.line(out.styled(verdict.style, String.format("%-8s", verdict))
                + String.format("%-16s", step)
                + Escapes.line(detail));
        out.flush();
    }

    String summary() {
        return "the " + step + " check failed: " + detail;
    }

    /** Whether the broker or its API did not answer at all. */
    boolean isCutOff() {
        return obstacle instanceof UnreachableException;
    }

    /** Whether this kind of broker has nothing to say about the step. */
    boolean isNotReported() {
        return verdict == Verdict.SKIPPED && obstacle != null;
    }

    JsonNode toJson() {
        return Json.object()
                .put("check", step.toString())
                .put("status", verdict.toString())
                .put("detail", detail);
    }
}

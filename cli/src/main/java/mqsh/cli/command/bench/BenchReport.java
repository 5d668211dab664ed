package mqsh.cli.command.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import mqsh.cli.command.Invocation;
import mqsh.cli.load.LoadFigures;
import mqsh.cli.load.LoadPlan;
import mqsh.cli.output.Notices;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** Live rates on standard error, and the result on standard output. */
record BenchReport(Invocation invocation, LoadPlan plan, boolean confirmed) {
    private static final List<Double> PERCENTILES = List.of(0.0, 50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 99.99, 100.0);
    private static final int BAR_WIDTH = 48;

    static String perSecond(double rate) {
        return String.format(Locale.ROOT, "%,.0f/s", rate);
    }

    static String millis(double millis) {
        return String.format(Locale.ROOT, "%,.2f ms", millis);
    }

    void begin(String broker) {
        invocation
                .notices()
                .info("Loading " + plan.destination() + " on " + broker + ": "
                        + Words.count(plan.publishers(), "publisher") + ", " + Words.count(plan.consumers(), "consumer")
                        + ", " + plan.bodyBytes() + " bytes, "
                        + (plan.properties().persistent() ? "persistent" : "transient")
                        + (confirmed ? ", confirmed." : ", not confirmed."));
    }

    void live(LoadFigures second) {
        Notices notices = invocation.notices();
        String line = "sent " + perSecond(second.sendRate()) + "  received " + perSecond(second.receiveRate())
                + (second.received() == 0 ? "" : "  p99 " + millis(second.latencyMillis(99)));
        if (notices.showsStatus()) {
            notices.status(line);
        } else {
            notices.info(line);
        }
    }

    void end(LoadFigures figures) {
        Output out = invocation.out();
        if (out.isJson()) {
            out.json(json(figures));
            return;
        }
        out.line(String.format(Locale.ROOT, "sent      %,13d  %s", figures.sent(), perSecond(figures.sendRate())));
        if (plan.consumers() > 0) {
            out.line(String.format(
                    Locale.ROOT, "received  %,13d  %s", figures.received(), perSecond(figures.receiveRate())));
            out.line(out.styled(
                    figures.lost() + figures.duplicated() + figures.reordered() == 0 ? Style.GREEN : Style.RED,
                    "lost " + figures.lost() + ", duplicated " + figures.duplicated() + ", reordered "
                            + figures.reordered()));
        }
        if (figures.received() > 0) {
            plot(figures, out);
        }
    }

    private static void plot(LoadFigures figures, Output out) {
        out.line("");
        out.line(out.styled(Style.BOLD, "Latency, from when each message was due to be sent"));
        for (double percentile : PERCENTILES) {
            double millis = figures.latencyMillis(percentile);
            int width = (int) Math.ceil(BAR_WIDTH * millis / Math.max(figures.latencyMillis(100), 0.001));
            out.line(String.format(Locale.ROOT, "%-7s%13s  ", label(percentile), millis(millis))
                    + out.styled(Style.CYAN, "█".repeat(width)));
        }
    }

    private ObjectNode json(LoadFigures figures) {
        ObjectNode json = Json.object()
                .put("publishers", plan.publishers())
                .put("consumers", plan.consumers())
                .put("size", plan.bodyBytes())
                .put("persistent", plan.properties().persistent())
                .put("confirmed", confirmed)
                .put("sent", figures.sent())
                .put("send_rate", Math.round(figures.sendRate()));
        if (plan.consumers() > 0) {
            ObjectNode latency = json.put("received", figures.received())
                    .put("receive_rate", Math.round(figures.receiveRate()))
                    .put("lost", figures.lost())
                    .put("duplicated", figures.duplicated())
                    .put("reordered", figures.reordered())
                    .putObject("latency_ms");
            if (figures.received() > 0) {
                PERCENTILES.forEach(percentile -> latency.put(label(percentile), figures.latencyMillis(percentile)));
            }
        }
        return json;
    }

    private static String label(double percentile) {
        if (percentile == 0 || percentile == 100) {
            return percentile == 0 ? "min" : "max";
        }
        return "p" + BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString();
    }
}

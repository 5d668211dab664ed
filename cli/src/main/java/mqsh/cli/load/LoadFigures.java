package mqsh.cli.load;

import org.HdrHistogram.Histogram;

/**
 * What happened in a whole run, or in one interval of it.
 *
 * @param received without duplicates
 * @param lost accepted by the broker and never received; known only for a whole run
 */
public record LoadFigures(
        long sent,
        double sendRate,
        long received,
        double receiveRate,
        long lost,
        long duplicated,
        long reordered,
        Histogram latencyMicros) {

    public double latencyMillis(double percentile) {
        return latencyMicros.getValueAtPercentile(percentile) / 1000.0;
    }
}

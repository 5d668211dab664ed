package mqsh.cli.hazard;

class ReadingHazardsOn310IT extends ReadingHazardsIT {
    @Override
    protected String series() {
        return "3.10";
    }
}

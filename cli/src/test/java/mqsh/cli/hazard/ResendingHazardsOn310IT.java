package mqsh.cli.hazard;

class ResendingHazardsOn310IT extends ResendingHazardsIT {
    @Override
    protected String series() {
        return "3.10";
    }
}

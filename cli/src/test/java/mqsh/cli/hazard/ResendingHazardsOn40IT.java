package mqsh.cli.hazard;

class ResendingHazardsOn40IT extends ResendingHazardsIT {
    @Override
    protected String series() {
        return "4.0";
    }
}

package mqsh.cli.hazard;

class ReadingHazardsOn40IT extends ReadingHazardsIT {
    @Override
    protected String series() {
        return "4.0";
    }
}

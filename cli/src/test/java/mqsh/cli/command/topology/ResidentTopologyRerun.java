package mqsh.cli.command.topology;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentTopologyRerun extends EmbeddedTopologyTest {}

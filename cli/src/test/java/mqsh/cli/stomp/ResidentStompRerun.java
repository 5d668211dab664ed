package mqsh.cli.stomp;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentStompRerun extends EmbeddedStompTest {}

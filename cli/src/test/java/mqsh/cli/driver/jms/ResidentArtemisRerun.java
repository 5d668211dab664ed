package mqsh.cli.driver.jms;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentArtemisRerun extends ArtemisTest {}

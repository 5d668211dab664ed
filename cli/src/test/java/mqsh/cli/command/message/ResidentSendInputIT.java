package mqsh.cli.command.message;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentSendInputIT extends SendInputTest {}

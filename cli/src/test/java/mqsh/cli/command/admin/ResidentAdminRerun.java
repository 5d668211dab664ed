package mqsh.cli.command.admin;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentAdminRerun extends EmbeddedAdminTest {}

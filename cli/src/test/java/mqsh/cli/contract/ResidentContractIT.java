package mqsh.cli.contract;

import mqsh.cli.testing.ThroughResident;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ThroughResident.class)
class ResidentContractIT extends EmbeddedBrokerContractTest {}

package mqsh.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;

/** Without a dead-letter address, a message is destroyed after its tenth delivery. */
public class ArtemisWithoutDeadLettersFaultsIT extends ArtemisFaultsIT {
    @Override
    protected Connection start() throws Exception {
        Connection application = super.start();
        broker.server().getAddressSettingsRepository().addMatch("#", new AddressSettings());
        assertThat((Object) broker.server()
                        .getAddressSettingsRepository()
                        .getMatch("any")
                        .getDeadLetterAddress())
                .isNull();
        return application;
    }
}

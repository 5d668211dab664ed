package mqsh.cli.driver.artemis;

import static java.util.Objects.requireNonNullElse;

import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import org.jspecify.annotations.Nullable;

/** Whether the login may use the broker's management address. The broker is asked once, when it first matters. */
public final class ManagementAccess {
    private final ArtemisManagement.Operations operations;
    private volatile @Nullable String obstacle;

    /** @param knownObstacle why the address cannot be used, if that is known without asking */
    public ManagementAccess(ArtemisManagement.Operations operations, @Nullable String knownObstacle) {
        this.operations = operations;
        this.obstacle = knownObstacle;
    }

    public boolean isAvailable() {
        if (obstacle == null) {
            try {
                operations.call("broker", "getVersion");
                obstacle = "";
            } catch (RefusedException | NotFoundException failure) {
                obstacle = "this login cannot use " + ArtemisManagement.ADDRESS + " (" + failure.getMessage() + ")";
            }
        }
        return obstacle().isEmpty();
    }

    /** Why {@link #isAvailable} was false. */
    public String obstacle() {
        return requireNonNullElse(obstacle, "");
    }
}

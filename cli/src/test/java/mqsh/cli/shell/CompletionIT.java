package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompletionIT extends OnEmbedded {
    enum Kind {
        BASH("mqsh.bash", "bash --norc", "PS1='$ '; source \"$SCRIPT\""),
        ZSH("_mqsh", "zsh -f", "PS1='$ '; fpath=(${SCRIPT:h} $fpath); autoload compinit; compinit -u -D"),
        FISH("mqsh.fish", "fish --no-config --private", "set fish_autosuggestion_enabled 0; source $SCRIPT");

        final String file;
        final String command;
        final String setUp;

        Kind(String file, String command, String setUp) {
            this.file = file;
            this.command = command;
            this.setUp = setUp;
        }

        String generated(Cli mqsh) {
            return mqsh.ok("completion", name()).out();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theCheckedInScriptIsCurrent(Kind shell) throws IOException {
        assertThat(Files.readString(Path.of("../completion", shell.file)))
                .withFailMessage("completion/%s is stale. Run scripts/regenerate", shell.file)
                .isEqualTo(shell.generated(mqsh));
    }

    @ParameterizedTest
    @EnumSource
    void completesInItsRealShell(Kind shell) throws IOException {
        broker.declareQueue("big orders");
        Path script = Files.writeString(home.resolve(shell.file), shell.generated(mqsh));
        Files.writeString(home.resolve("checks.mqsh"), "");
        Cli elsewhere =
                Cli.in(home).on("mem:").with("SCRIPT", script.toString()).with("XDG_DATA_HOME", home.toString());
        try (Pane pane = new Pane(elsewhere, shell.command)) {
            pane.enter(shell.setUp + "; echo rea''dy").shows("ready");
            pane.type("mqsh -q que\tpur\t--for\t-o js\t").endsWith("mqsh -q queue purge --force -o json");
            pane.type("-u " + broker.amqpUrl() + " --api " + broker.apiUrl() + " bi\t")
                    .endsWith("big\\ orders");
            pane.press("C-u").type("mqsh send --unor\t --cou\t").endsWith("send --unor --count");
            pane.press("C-u").type("mqsh queue re\t").endsWith("queue rebalance");
            pane.press("C-u").type("mqsh queue mig\t--ty\tq\t").endsWith("queue migrate --type quorum");
            pane.press("C-u").type("mqsh user delete \t").endsWith("user delete mqsh");
            pane.press("C-u").type("mqsh exchange delete a amq.to\t").endsWith("delete a amq.topic");
            pane.press("C-u").type("mqsh run chec\t").endsWith("mqsh run checks.mqsh");
        }
    }
}

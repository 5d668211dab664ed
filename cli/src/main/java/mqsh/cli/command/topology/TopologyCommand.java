package mqsh.cli.command.topology;

import picocli.CommandLine.Command;

@Command(
        name = "topology",
        description = "Draw, check, compare, export and apply a broker's definitions.",
        subcommands = {
            ShowTopology.class,
            LintTopology.class,
            DiffTopology.class,
            ExportTopology.class,
            ApplyTopology.class
        },
        footer = {
            "mqsh topology show",
            "mqsh topology lint definitions.json",
            "mqsh topology apply definitions.json --dry-run"
        })
public final class TopologyCommand {}

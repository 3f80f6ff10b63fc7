package io.github.sparkslurm.job;

import java.util.Locale;
/** Every slurm.* setting. The mojos' fields of the same names document them. */
public enum Setting {
    ACCOUNT, PARTITION, QOS, TIME, NODES, CPUS, MEMORY, MEMORY_PER_CPU, MODULES, MAIN_CLASS, ARGS, APP, PYTHON, CONF, DIRECTIVES,
    TEMPLATE, STAGE, OUTPUTS, SCRATCH, NETWORK_INTERFACE, START_TIMEOUT, UI, LOG_LEVEL, FAST_START, CACHE_DIRECTORY,
    JOB, RUNS_DIRECTORY, WAIT, FOLLOW, ALL, DELETE, KEEP, SKIP_CHECKS, FORCE, JSON, COMMAND_TIMEOUT,
    FILE, LOG, EVENT_LOG;

    private final String field = camelCase(name());

    /** The name of its configuration element, and of the mojo's field. */
    public String field() { return field; }

    @Override
    public String toString() { return "slurm." + field; }

    private static String camelCase(String constant) {
        StringBuilder name = new StringBuilder();
        for (String word : constant.toLowerCase(Locale.ROOT).split("_")) {
            name.append(name.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1));
        }
        return name.toString();
    }
}

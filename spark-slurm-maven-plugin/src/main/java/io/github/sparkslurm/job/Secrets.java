package io.github.sparkslurm.job;

import java.util.regex.Pattern;

/** Tells passwords and keys by their names, and takes them out of text that others will read. */
public final class Secrets {
    public static final String HIDDEN = "(hidden)";

    /** Spark's own pattern, widened by the names that it misses. The launcher hands it to Spark. */
    public static final String NAMES =
            "(?i)secret|password|passwd|token|credential|(access|api|account|private)[._-]?key";

    private static final String NAME_END =
            "(?i)(?:secret|password|passwd|token|credentials?|(?:access|api|account|private|secret)[._-]?key)";
    private static final Pattern NAME = Pattern.compile(NAMES);
    private static final Pattern VALUE = Pattern.compile("(" + NAME_END
            + "(?:[\"']?[ \\t]?[=:][ \\t]?[\"']?|>)|--[\\w-]{0,40}" + NAME_END
            + "[ \\t]+[\"']?)(?!\\$\\{|\\(hidden\\))[^\\s\"'<&;]+" + "|(://[^\\s/:@]{1,100}:)[^\\s/@]{1,200}(?=@)");

    private Secrets() {}

    public static boolean holdsSecret(String name, String value) {
        return NAME.matcher(name).find() || VALUE.matcher(value).find();
    }

    /** Hides what follows a secret's name, and the password in a URL. */
    public static String redact(String text) {
        return VALUE.matcher(text).replaceAll("$1$2" + HIDDEN);
    }
}

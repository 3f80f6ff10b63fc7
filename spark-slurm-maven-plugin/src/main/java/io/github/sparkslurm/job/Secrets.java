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
    private static final String IN_URL = "(://[^\\s/:@]{1,100}:)[^\\s/@]{1,200}(?=@)";
    private static final String NOT_A_VALUE = "(?!\\$\\{|\\(hidden\\))";
    private static final Pattern VALUE = Pattern.compile(
            "(" + NAME_END + "(?:[\"']?[ \\t]{0,40}[=:][ \\t]{0,40}[\"']?|>|</name>\\s{0,80}<value>)|--[\\w-]{0,40}"
                    + NAME_END + "[ \\t]+[\"']?)" + NOT_A_VALUE
                    + "(?:(?<=[\"'])[^\\s\"'][^\\n\"']{0,200}(?=[\"'])|[^\\s\"'<]+)|" + IN_URL);
    private static final Pattern IN_CODE = Pattern.compile("(" + NAME_END + "[\"']?[ \\t]{0,40}[,=:][ \\t]{0,40}[\"'])"
            + NOT_A_VALUE + "[^\\s\"']{6,200}(?=[\"'])|" + IN_URL);

    private Secrets() {}

    /** In a program, "token = x" is more likely a variable, so only quoted values and URLs count. */
    public static String redactCode(String source) {
        return IN_CODE.matcher(source).replaceAll("$1$2" + HIDDEN);
    }

    public static boolean holdsSecret(String name, String value) {
        return NAME.matcher(name).find() || VALUE.matcher(value).find();
    }

    /** Hides what follows a secret's name, and the password in a URL. */
    public static String redact(String text) {
        return VALUE.matcher(text).replaceAll("$1$2" + HIDDEN);
    }
}

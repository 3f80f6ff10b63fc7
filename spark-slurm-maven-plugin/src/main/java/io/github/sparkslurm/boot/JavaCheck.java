package io.github.sparkslurm.boot;

/** Maven before 3.9 ignores a plugin's required Java, and would show only a class version error. */
@javax.inject.Named
@org.eclipse.sisu.EagerSingleton
public final class JavaCheck {
    public JavaCheck() {
        String version = System.getProperty("java.specification.version");
        if (version.matches("1\\..*|9|1[0-6]")) {
            System.err.println(
                    "[ERROR] java-too-old: spark-slurm needs Maven to run on Java 17 or newer, and this is Java "
                            + version + ".");
            System.err.println(
                    "[ERROR]   fix:  Load a Java 17 module, or point JAVA_HOME at a JDK 17. The job itself can still use Java 11.");
        }
    }
}

package io.github.sparkslurm.code;

import io.github.sparkslurm.jar.Classes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** The part of a program that its main class leads to. Other programs in the same jar are not this job's business. */
final class Reach {
    private static final int MOST_CLASSES = 3000;

    private final Classes classes;
    private final Set<String> own;
    private final Map<String, ClassNode> reached = new LinkedHashMap<>();
    private final Set<String> called = new HashSet<>(Set.of("main([Ljava/lang/String;)V", "<clinit>()V"));
    private final Map<MethodNode, Optional<Flow>> flows = new HashMap<>();
    private final Set<MethodNode> alwaysRun = new HashSet<>();
    private final String mainClass;

    Reach(Classes classes, Set<String> own, String mainClass) {
        this.classes = classes;
        this.own = own;
        this.mainClass = mainClass;
        for (Deque<String> open = new ArrayDeque<>(List.of(mainClass));
                !open.isEmpty() && reached.size() < MOST_CLASSES; ) {
            String name = open.remove();
            if (own.contains(name) && !reached.containsKey(name)) {
                classes.find(name).ifPresent(node -> visit(node, open));
            }
        }
        Stream.of("main([Ljava/lang/String;)V", "<clinit>()V")
                .forEach(signature -> markAlwaysRun(mainClass, signature, 0));
    }

    private void visit(ClassNode node, Deque<String> open) {
        reached.put(node.name, node);
        Stream.ofNullable(node.superName).forEach(open::add);
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof MethodInsnNode call) {
                    open.add(call.owner);
                    called.add(call.name + call.desc);
                } else if (instruction instanceof FieldInsnNode field) {
                    open.add(field.owner);
                } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
                    body(lambda).ifPresent(handle -> {
                        open.add(handle.getOwner());
                        called.add(handle.getName() + handle.getDesc());
                    });
                }
            }
        }
    }

    private void markAlwaysRun(String owner, String signature, int depth) {
        method(owner, signature)
                .filter(flow -> depth < 20 && alwaysRun.add(flow.method))
                .ifPresent(flow -> {
                    markAlwaysRun(owner, "<clinit>()V", depth + 1);
                    flow.all(MethodInsnNode.class)
                            .filter(call -> reached.containsKey(call.owner) && flow.alwaysRuns(call))
                            .forEach(call -> markAlwaysRun(call.owner, call.name + call.desc, depth + 1));
                });
    }

    static Optional<Handle> body(InvokeDynamicInsnNode lambda) {
        return lambda.bsmArgs.length > 1 && lambda.bsmArgs[1] instanceof Handle handle
                ? Optional.of(handle)
                : Optional.empty();
    }

    Optional<Flow> method(String owner, String signature) {
        return Optional.ofNullable(reached.get(owner))
                .flatMap(node -> node.methods.stream()
                        .filter(method -> signature.equals(method.name + method.desc))
                        .findFirst()
                        .flatMap(method -> flow(node, method)));
    }

    /** The methods with such an instruction. */
    <T extends AbstractInsnNode> Stream<Flow> with(Class<T> kind, Predicate<T> wanted) {
        return reached.values().stream()
                .flatMap(node -> node.methods.stream()
                        .filter(method -> Flow.all(method, kind).anyMatch(wanted))
                        .flatMap(method -> flow(node, method).stream()));
    }

    private Optional<Flow> flow(ClassNode node, MethodNode method) {
        return flows.computeIfAbsent(method, unread -> {
            try {
                return method.instructions.size() == 0 ? Optional.empty() : Optional.of(new Flow(node, method));
            } catch (AnalyzerException unverifiable) {
                return Optional.empty();
            }
        });
    }

    /** The harness calls a workload, which is a method of the main class, by its name. */
    boolean isCalled(Flow flow) {
        return called.contains(flow.method.name + flow.method.desc)
                || (flow.owner.name.equals(mainClass) && mainClass.endsWith("Benchmark"));
    }

    boolean alwaysRuns(Flow flow, AbstractInsnNode instruction) {
        return alwaysRun.contains(flow.method) && flow.alwaysRuns(instruction);
    }

    boolean isOwn(String name) {
        return own.contains(name);
    }

    boolean hasSubclass(String name) {
        return reached.values().stream().anyMatch(node -> name.equals(node.superName));
    }

    /** A class of the program, its libraries or the JDK. Spark's are not at hand. */
    Optional<ClassNode> type(String name) {
        try (InputStream ofJdk = ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
            return ofJdk == null ? classes.find(name) : Classes.parse(ofJdk.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Stream<ClassNode> classes() {
        return reached.values().stream();
    }
}

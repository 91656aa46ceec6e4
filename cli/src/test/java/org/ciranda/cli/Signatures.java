package org.ciranda.cli;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.stream.Stream;

/** Spells out what a class shows to other packages, with full names and type arguments. */
final class Signatures {
    private Signatures() {}

    /** Its declaration, its supertypes, and its public and protected members, inherited ones too. */
    static Stream<String> of(Class<?> type) {
        if (!isVisible(type)) {
            return Stream.empty();
        }
        Stream<String> inherited = TypeToken.of(type).getTypes().stream().flatMap(Signatures::ofSupertype);
        return Stream.concat(Stream.of(type.toGenericString()), inherited)
                .map(signature -> type.getName() + ": " + signature);
    }

    private static Stream<String> ofSupertype(TypeToken<?> supertype) {
        Type generic = supertype.getType();
        Class<?> raw = supertype.getRawType();
        return Stream.of(
                        Stream.of(generic.getTypeName()),
                        visible(raw.getDeclaredFields()).map(Field::toGenericString),
                        visible(raw.getDeclaredConstructors()).map(Executable::toGenericString),
                        visible(raw.getDeclaredMethods()).map(Executable::toGenericString))
                .flatMap(some -> some);
    }

    private static <M extends Member> Stream<M> visible(M[] members) {
        return Stream.of(members).filter(member -> isVisible(member.getModifiers()));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}

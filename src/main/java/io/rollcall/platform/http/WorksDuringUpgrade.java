package io.rollcall.platform.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a resource whose admin routes store nothing that an earlier release would misread. All other admin routes are
 * refused while an instance of one is alive.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface WorksDuringUpgrade {}

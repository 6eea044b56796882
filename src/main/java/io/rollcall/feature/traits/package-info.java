/** The routes that read and change traits. A file of them is read by {@code feature.imports}. */
package io.rollcall.feature.traits;

/** Takes what each row says out of its cells: who, what, for how much. */
package io.rollcall.feature.imports.rows;

/** Which columns of a table hold the user, the time, the event, its tags and its amount. */
package io.rollcall.feature.imports.columns;

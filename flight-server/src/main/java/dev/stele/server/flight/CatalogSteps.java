package dev.stele.server.flight;

import dev.stele.client.wire.CatalogStep;
import dev.stele.client.wire.Reply;
import dev.stele.engine.statement.CatalogAccess;

/** Answers the catalog requests of Stele's own client. */
final class CatalogSteps {
  private CatalogSteps() {}

  static Reply take(CatalogStep step, CatalogAccess catalog) {
    switch (step) {
      case CatalogStep.FindViews find -> {
        return new Reply.Views(catalog.views(find.database(), find.name()));
      }
      case CatalogStep.ChangeView change -> catalog.changeView(change.removed(), change.added());
      case CatalogStep.MoveTable move -> catalog.moveTable(move.name(), move.newName());
      case CatalogStep.RenameDatabase rename ->
          catalog.renameDatabase(rename.name(), rename.newName());
    }
    return new Reply.Done();
  }
}

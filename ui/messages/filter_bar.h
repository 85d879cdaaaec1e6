#pragma once

#include "model/browsing.h"

#include <QWidget>

class QComboBox;
class QTabBar;
class QToolButton;

namespace busbar::ui {

class SearchField;

/// One way to divide a list: a state, or a dead-letter reason.
struct Facet {
    QString name;
    qint64 count = 0;
    MessageSelection selection;
    QString detail; ///< For its tooltip.
};

/// Narrows a list of messages by a facet, by text or SQL, and by a scope that another page has asked for.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(QWidget* parent = nullptr);

    /// The first stands for all. The chosen one stays even when it is no longer among them.
    void setFacets(std::vector<Facet> facets);

    /// Forgets the facet and the search. A scope shows as a button that removes it.
    void reset(const QString& scopeName = {}, const MessageSelection& scope = {});

    MessageSelection selection() const;
    void startTyping();
    void addLeading(QWidget* widget);

signals:
    void changed(); ///< Not for reset().
    void resultsRequested();

private:
    void showMode();

    QTabBar* m_tabs;
    QToolButton* m_scopeButton;
    SearchField* m_search;
    QComboBox* m_mode;
    std::vector<Facet> m_facets;
    MessageSelection m_scope;
};

} // namespace busbar::ui

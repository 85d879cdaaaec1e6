#pragma once

#include "ui/entities/catalog.h"

#include <QElapsedTimer>

namespace busbar::ui {

/// How the counts of every entity moved in the last minutes. It costs nothing for an entity that stands still.
class History : public QObject {
public:
    static constexpr std::chrono::seconds step{2};
    static constexpr int steps = 150;

    /// One value a step, oldest first; shorter than `steps` while the window is young.
    struct Series {
        QList<double> arrivals;   ///< A second.
        QList<double> deliveries; ///< A second.
        QList<double> waiting;
        QList<double> deadLetters;
    };

    History(const Catalog& catalog, QObject* parent);

    /// A topic's include its subscriptions' deliveries and backlogs. An empty address is the whole namespace.
    Series of(const Address& entity) const;

private:
    struct Figures {
        qint64 arrived = 0;
        qint64 delivered = 0;
        qint64 waiting = 0;
        qint64 deadLetters = 0;

        void add(const Figures& other);
    };

    struct Track {
        Figures latest;
        std::vector<std::pair<qint64, Figures>> changes; ///< By step.
    };

    void follow(const CatalogChange& change);
    void record(const Address& entity);
    qint64 currentStep() const;

    const Catalog& m_catalog;
    QElapsedTimer m_age; ///< Starts with the first list of entities.
    QHash<QString, Track> m_tracks;
};

} // namespace busbar::ui

#pragma once

#include "engine/context.h"
#include "engine/receiver.h"

#include <list>
#include <memory>

namespace busbar::engine {

class Lane;
class Queue;

/// The engine's side of a Receiver.
class Consumer final : public Receiver {
public:
    Consumer(Queue& queue, ReceiverOptions options, ReceiverEvents events);
    ~Consumer() override;
    Q_DISABLE_COPY_MOVE(Consumer)

    void setCredit(quint32 credit) override;
    void drain() override;
    void setPaused(bool paused) override;

    const ReceiverOptions& options() const { return m_options; }
    quint32 credit() const { return m_credit; }
    bool isDraining() const { return m_draining; }

    /// Takes messages from the lane from now on.
    void join(Lane& lane);

    /// The same, after telling its owner which session the lane is.
    void joinSession(Lane& lane, const QString& sessionId, Time lockedUntil);

    void closeAt(Time time, const Error& error);
    void close(const Error& error);

    // Either may destroy this.
    void deliver(const Delivery& delivery);
    void finishDrain();

private:
    friend class Lane;

    void setDraining(bool draining);
    void updateWaiting();
    void leaveQueue();
    void notify(std::function<void()> notice);

    Queue* m_queue; ///< Null once closed.
    Context& m_context;
    Lane* m_lane = nullptr;
    std::optional<std::list<Consumer*>::iterator> m_placeInLane;
    ReceiverOptions m_options;
    std::shared_ptr<const ReceiverEvents> m_events; ///< Shared, to outlive a call that destroys this.
    quint32 m_credit = 0;
    bool m_draining = false;
    bool m_paused = false;
    std::optional<Alarm> m_timeout;
    std::optional<Task> m_notice;
};

} // namespace busbar::engine

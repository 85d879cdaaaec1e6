#pragma once

#include "flows/endpoint.h"

namespace busbar::flows {

/// One version of a flow, with the connections that it needs. Runs share it, and keep it when the flow is edited.
class Definition {
public:
    Definition(Context& context, QString id, Flow flow)
        : m_context(context), m_id(std::move(id)), m_flow(std::move(flow))
    {
    }

    Context& context() const { return m_context; }
    const QString& id() const { return m_id; } ///< Of every version of the flow: 32 hexadecimal digits.
    const Flow& flow() const { return m_flow; }

    /// The trigger at 0, and then the steps.
    const FlowStep& stepAt(std::size_t index) const { return index == 0 ? m_flow.trigger : m_flow.steps.at(index - 1); }

    /// Of the trigger or a send step.
    std::shared_ptr<Endpoint> endpointOf(const FlowStep& step)
    {
        std::shared_ptr<Endpoint>& endpoint = m_endpoints[step.name];
        if (!endpoint) {
            const Address entity = Address::parse(step.entity);
            endpoint = step.connectionString.isEmpty() ? openLocalEndpoint(m_context, entity, m_flow.name)
                                                       : openRemoteEndpoint(m_context, entity, step.connectionString);
        }
        return endpoint;
    }

private:
    Context& m_context;
    QString m_id;
    Flow m_flow;
    std::map<QString, std::shared_ptr<Endpoint>> m_endpoints;
};

} // namespace busbar::flows

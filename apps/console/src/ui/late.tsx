import { Component, type ReactNode, Suspense } from 'react';
import { Refusal } from './refusal.js';

interface LateProps {
  meanwhile: ReactNode;
  children: ReactNode;
}

/** Holds a part whose code is fetched when it is first needed. If that fails, the rest of the page stays. */
export class Late extends Component<LateProps, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error) return <Refusal sentence={`This part could not be shown. Reloading may help. ${error.message}`} />;
    return <Suspense fallback={this.props.meanwhile}>{this.props.children}</Suspense>;
  }
}

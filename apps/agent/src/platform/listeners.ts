export class Listeners<News = void> {
  private readonly listeners: ((news: News) => void)[] = [];

  readonly add = (listener: (news: News) => void): void => {
    this.listeners.push(listener);
  };

  tell(news: News): void {
    for (const listener of this.listeners) listener(news);
  }
}

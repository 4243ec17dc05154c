interface Paged {
  nextCursor: string | null;
}

type FetchPage<Page> = (page: { cursor?: string }) => Promise<Page>;

async function* pagesOf<Page extends Paged>(fetchPage: FetchPage<Page>): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage({ cursor });
    yield page;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

export async function everyPage<Page extends Paged>(fetchPage: FetchPage<Page>): Promise<Page[]> {
  const pages: Page[] = [];
  for await (const page of pagesOf(fetchPage)) pages.push(page);
  return pages;
}

/** The whole of a list that the hub gives a page at a time, under `key`. */
export async function everyItem<Key extends string, Page extends Paged & Record<Key, unknown[]>>(
  key: Key,
  fetchPage: FetchPage<Page>,
): Promise<Page[Key][number][]> {
  return (await everyPage(fetchPage)).flatMap((page) => page[key]);
}
